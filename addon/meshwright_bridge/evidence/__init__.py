"""What an edit really made: its measures, its faults and its picture."""
