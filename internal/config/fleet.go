package config

import (
	"fmt"

	"k8s.io/apimachinery/pkg/util/validation"
)

// Fleet joins the device to a Kubernetes cluster.
type Fleet struct {
	Kubeconfig string
	// Namespace, if empty, is the one in the kubeconfig.
	Namespace string
	Labels    map[string]string
}

func (f *Fleet) keys() []key {
	return []key{
		field("kubeconfig", &f.Kubeconfig, filePath).required("name the file that `fridge fleet enroll` made"),
		field("namespace", &f.Namespace, lowerCaseName),
		field("labels", &f.Labels, named(checkLabelName, text(parseLabelValue))),
	}
}

const labelRule = `use at most 63 letters, digits, "-", "_" and ".", with a letter or digit at each end`

func checkLabelName(name string) error {
	if len(validation.IsQualifiedName(name)) > 0 {
		return fmt.Errorf("%s cannot be the name of a label; %s", quote(name), labelRule)
	}
	return nil
}

func parseLabelValue(value string) (string, error) {
	if len(validation.IsValidLabelValue(value)) > 0 {
		return "", fmt.Errorf("%s cannot be the value of a label; %s", quote(value), labelRule)
	}
	return value, nil
}
