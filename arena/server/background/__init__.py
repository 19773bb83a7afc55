"""The processes that work beside the web service: building uploads, playing, and writing the pages."""
