from jester.jokes.admin import jokes, moderation

__all__ = ["jokes", "moderation"]
