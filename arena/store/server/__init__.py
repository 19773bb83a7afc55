"""What `arena serve` keeps: accounts, the queue of uploads, and the organiser's switches. It is private."""
