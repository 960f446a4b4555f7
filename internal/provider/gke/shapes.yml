---
discovery: container/v1/container-api.json
