package crd

import (
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apimachinery/pkg/runtime"
)

// withDefaults fills in what a decoded JSON value lacks, in place where it can. A null
// counts as left out, unless the schema allows it.
func withDefaults(value any, shape *structural.Structural) any {
	if shape == nil {
		return value
	}
	if value == nil && !shape.Nullable {
		value = runtime.DeepCopyJSONValue(shape.Default.Object)
	}
	switch value := value.(type) {
	case []any:
		for i, item := range value {
			value[i] = withDefaults(item, shape.Items)
		}
	case map[string]any:
		for name, property := range shape.Properties {
			if _, given := value[name]; !given && property.Default.Object != nil {
				value[name] = runtime.DeepCopyJSONValue(property.Default.Object)
			}
		}
		for name, member := range value {
			inner := memberShape(shape, name)
			if value[name] = withDefaults(member, inner); value[name] == nil && inner != nil && !inner.Nullable {
				delete(value, name)
			}
		}
	}
	return value
}

func memberShape(shape *structural.Structural, name string) *structural.Structural {
	if property, named := shape.Properties[name]; named {
		return &property
	}
	if shape.AdditionalProperties != nil {
		return shape.AdditionalProperties.Structural
	}
	return nil
}
