"""Accounts, logins, API tokens and share links."""
