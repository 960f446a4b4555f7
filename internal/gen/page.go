package main

import (
	"bytes"
	"embed"
	"fmt"

	"go.yaml.in/yaml/v3"
)

//go:embed docs/*.yml
var pages embed.FS

// page is the hand-written part of a module's or a fragment's documentation.
type page struct {
	Summary     string   `yaml:"summary"`
	Description []string `yaml:"description"`
	Notes       []string `yaml:"notes"`
	// Fragments become doc fragments. Includes only lend their options' texts and their returns.
	Fragments []string `yaml:"fragments"`
	Includes  []string `yaml:"includes"`
	// Options maps an option's dotted path, or Type.member in the API's spelling, to its text.
	Options  map[string]string   `yaml:"options"`
	Examples string              `yaml:"examples"`
	Returns  map[string]returned `yaml:"returns"`
}

type returned struct {
	Type     string `yaml:"type"`
	Elements string `yaml:"elements"`
	Returned string `yaml:"returned"`
	Text     string `yaml:"text"`
}

func readPage(name string) (page, error) {
	p := page{Options: map[string]string{}, Returns: map[string]returned{}}
	data, err := pages.ReadFile("docs/" + name + ".yml")
	if err != nil {
		return p, err
	}
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	decoder.KnownFields(true)
	if err := decoder.Decode(&p); err != nil {
		return p, fmt.Errorf("docs/%s.yml: %w", name, err)
	}
	return p, nil
}

// lend gives a page the texts of another, where it has none of its own.
func lend[V any](to, from map[string]V) {
	for key, value := range from {
		if _, own := to[key]; !own {
			to[key] = value
		}
	}
}
