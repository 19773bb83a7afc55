# The arena builds this image, with the SDK in it. ARENA_BASE_IMAGE chooses what lies beneath.
FROM spades-arena-python
RUN python -m pip install --no-cache-dir numpy
COPY . .
CMD ["python", "bot.py"]
