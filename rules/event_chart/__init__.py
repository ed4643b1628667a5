"""Event-chart: every rating is turned into dice by a chart that the group supplies."""
