"""Java: JUnit 3, 4 and 5, TestNG, AssertJ, Truth, Hamcrest and Mockito."""
