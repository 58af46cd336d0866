"""Drawing the scene off screen: what to frame, from where, and in which colours."""
