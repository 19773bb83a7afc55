"""What made `learner`'s weights. It needs PyTorch, which the bot itself does not.

python -m arena.reference_bots.learner.training FOLDER
"""
