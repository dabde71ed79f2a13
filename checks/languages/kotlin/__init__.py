"""Kotlin: kotlin.test, Kotest and MockK, and all that Java's tests use."""
