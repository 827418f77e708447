"""Drawing on a grid of cells: plain text, boxes, pixel art and tiles."""
