"""The widgets of the viewer and the review."""
