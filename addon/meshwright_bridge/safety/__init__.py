"""What keeps the user's work safe: transactions, undo history, checkpoints, the guard and Stop."""
