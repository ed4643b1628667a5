"""Roll-under: add d6s, and stay at or under attribute + skill. The mechanics of GAME, by Jacques Treatment Labs."""
