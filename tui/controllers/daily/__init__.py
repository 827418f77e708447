"""The logic of the daily, without screens: its dates, a session, and the results."""
