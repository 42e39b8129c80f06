// Package bench measures the built binary beside its peers, and prints one table. `make bench` runs it.
// It is behind the build tag bench, which keeps controller-runtime out of every other build.
package bench
