"""The code that the SSH and web transports share to run a Textual app for a remote client."""
