"""Reading commits, trees and blobs. Git is the only source of code."""
