"""What all routes share: errors, paging, strict input and the OpenAPI document."""
