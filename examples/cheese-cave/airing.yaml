# Quick enough to watch. Real cheese is content with `every: 6h` and `for: 5m`.
apiVersion: cheese.example.com/v1
kind: Airing
metadata:
  name: cave-fresh-air
spec:
  every: 20s
  for: 5s
