package kube

import (
	"errors"

	"github.com/samber/lo"
	"k8s.io/apimachinery/pkg/util/validation"
)

// CheckLabelKey applies Kubernetes' rules for the key of a label or a taint.
func CheckLabelKey(key string) error {
	if problem, found := lo.First(validation.IsQualifiedName(key)); found {
		return errors.New(problem)
	}
	return nil
}
