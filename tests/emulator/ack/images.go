package ack

import (
	"slices"

	"cloudkube/clusters/tests/emulator/doc"
)

const (
	imageID     = "scaling_group.image_id"
	imageType   = "scaling_group.image_type"
	containerOS = "ContainerOS"
)

type image struct{ id, kind, name, osVersion, architecture string }

// images are the system images on offer. A pool gets the first of its type, so that there can be a newer one.
var images = []image{
	{"aliyun_3_x64_20G_alibase_20241218.vhd", "AliyunLinux3", "Alibaba Cloud Linux 3.2104 U11", "3.2104", "x86_64"},
	{"aliyun_3_x64_20G_alibase_20250629.vhd", "AliyunLinux3", "Alibaba Cloud Linux 3.2104 U12", "3.2104", "x86_64"},
	{"aliyun_3_arm64_20G_alibase_20241218.vhd", "AliyunLinux3Arm64", "Alibaba Cloud Linux 3.2104 U11 ARM", "3.2104", "arm64"},
	{"aliyun_3_x64_20G_container_optimized_20241226.vhd", "AliyunLinux3ContainerOptimized", "Alibaba Cloud Linux 3 Container", "3.2104", "x86_64"},
	{"lifsea_3_x64_5G_alibase_20250410.qcow2", containerOS, "ContainerOS 3.5", "3.5", "x86_64"},
}

// findImage returns the zero image for a custom one.
func findImage(id string) image {
	if i := slices.IndexFunc(images, func(m image) bool { return m.id == id }); i >= 0 {
		return images[i]
	}
	return image{}
}

func imageViews() []object {
	var views []object
	for _, m := range images {
		views = append(views, object{
			"image_id": m.id, "image_type": m.kind, "image_name": m.name, "os_version": m.osVersion, "architecture": m.architecture,
			"platform": "AliyunLinux", "os_type": "Linux", "image_category": "system",
		})
	}
	return views
}

// settleImage makes a system image and its type agree when a request gave only one of them.
func settleImage(document object, givenID, givenType string) {
	current := findImage(doc.String(document, imageID))
	switch {
	case current.id == "":
	case givenID != "" && givenType == "":
		doc.Set(document, imageType, current.kind)
	case givenID == "" && givenType != "" && givenType != current.kind:
		if i := slices.IndexFunc(images, func(m image) bool { return m.kind == givenType }); i >= 0 {
			doc.Set(document, imageID, images[i].id)
		}
	}
}
