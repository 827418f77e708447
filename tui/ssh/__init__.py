"""The SSH transport, which runs Textual apps for SSH clients. `server` is its entry point."""

import warnings

# With a recent `cryptography`, importing asyncssh prints warnings that a host cannot act on.
warnings.filterwarnings("ignore", "DSA is deprecated", module=r"asyncssh\.")
