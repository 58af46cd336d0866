"""What is kept between runs: settings, keys, chats and checkpoints."""
