#pragma once

constexpr int length = 64;

void reverse(int* data);
