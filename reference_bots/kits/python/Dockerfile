# The arena builds this image, with the SDK in it. ARENA_BASE_IMAGE chooses what lies beneath.
FROM spades-arena-python
# Install what your bot needs here: it has no network when it plays.
COPY . .
CMD ["python", "bot.py"]
