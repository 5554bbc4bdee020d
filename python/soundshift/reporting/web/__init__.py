"""The report's page: what each section shows, and the templates that show it."""
