"""What is read: views by post, day and referring site."""
