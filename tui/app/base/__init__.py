"""Building blocks for screens: the base screen, `CanvasWidget`, bars, lists and forms."""
