from device.history.public_fact import PublicDie, PublicFact, PublicPool, public_fact

__all__ = ["PublicDie", "PublicFact", "PublicPool", "public_fact"]
