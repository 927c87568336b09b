"""The proposers and checks that rest on what was confirmed or trained."""
