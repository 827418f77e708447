"""The dice game's kids mode, for children who cannot read yet and the adults who help them."""
