"""Ruby: RSpec, Minitest in both styles, test-unit and Rails."""
