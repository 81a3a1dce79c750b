"""What a figure shows, as plain data: axes, scales, marks and their geometry."""
