"""What is played: schedules, the jobs that play them, their results and checkpoints."""
