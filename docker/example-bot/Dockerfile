FROM spades-arena-python
# Install what your bot needs here: it has no network when it plays.
COPY bot.py .
CMD ["python", "bot.py"]
