"""The use cases, each in one transaction. Pages, the API and mail all call these."""
