"""What a player can do from their own phone. The GM still confirms everything."""
