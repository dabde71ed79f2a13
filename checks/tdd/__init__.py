"""A branch's commits as the phases of red-green-refactor cycles."""
