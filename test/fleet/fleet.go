// Package fleet tests devices and the fleet manager against a real kube-apiserver.
package fleet
