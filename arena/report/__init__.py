"""What people and programs read: tables, JSON, CSV and Markdown."""
