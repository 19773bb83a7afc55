package main

import (
	"os"
	"strconv"
)

// intOption reads a whole number that bot.toml declares under [options].
func intOption(variable string, fallback int) int {
	if value, err := strconv.Atoi(os.Getenv(variable)); err == nil {
		return value
	}
	return fallback
}
