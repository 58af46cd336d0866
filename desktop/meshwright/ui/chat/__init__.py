"""The chat: its transcript, its box and the list of chats."""
