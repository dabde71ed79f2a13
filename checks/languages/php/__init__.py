"""PHP: PHPUnit and Pest."""
