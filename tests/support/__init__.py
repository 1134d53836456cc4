"""What the tests share: a fake provider, the official clients, and a project folder to run Playhead in."""
