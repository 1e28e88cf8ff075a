"""The Warp pane: what one warp's lanes do on the line under the cursor."""
