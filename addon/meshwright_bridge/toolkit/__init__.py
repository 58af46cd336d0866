"""The handlers of the toolkits. Each family is loaded when it is first used."""
