"""You Little Stinker: get rid of your dice and stay out of the mud."""
