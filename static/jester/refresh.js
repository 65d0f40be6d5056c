// Follows a running job. Unlike a meta refresh, this keeps the scroll position.
setTimeout(() => location.reload(), 1500);
